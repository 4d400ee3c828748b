// Command generate writes the embedded price table from a folder of AWS's files:
//
//	go run ./internal/prices/generate FOLDER internal/prices/prices.csv
//
// It reads Price List offer files, and the rate tables behind AWS's pricing
// pages with their locations.json. Where files overlap, the latest wins.
package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-ddbcap/internal/datafile"
	"terraform-provider-ddbcap/internal/prices"
	"terraform-provider-ddbcap/internal/table"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: generate FOLDER OUTPUT")
	}
	csv, err := generate(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(os.Args[2], csv, 0o644); err != nil {
		log.Fatal(err)
	}
}

// head is enough of any of AWS's files to tell which kind it is.
type head struct {
	OfferCode, PublicationDate string
	Manifest                   struct{ ServiceID, HawkFilePublicationDate, CurrencyCode string }
}

type source struct {
	published string
	list      prices.List
}

func generate(folder string) ([]byte, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var sources []source
	for _, entry := range entries {
		if !strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".gz"), ".json") {
			continue
		}
		s, err := read(folder, entry.Name())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name(), err)
		}
		sources = append(sources, s)
	}
	slices.SortStableFunc(sources, func(a, b source) int { return cmp.Compare(a.published, b.published) })
	list := prices.List{}
	for _, s := range sources {
		list.Overlay(s.list)
	}
	if err := checkComplete(list); err != nil {
		return nil, err
	}
	var csv bytes.Buffer
	err = list.WriteCSV(&csv)
	return csv.Bytes(), err
}

// read returns no prices for a file that is neither an offer nor a rate table.
func read(folder, name string) (source, error) {
	data, err := datafile.Read(filepath.Join(folder, name), prices.MaxFileSize)
	if err != nil {
		return source{}, err
	}
	var h head
	if err := datafile.DecodeJSON(data, &h); err != nil {
		return source{}, err
	}
	var list prices.List
	switch {
	case h.OfferCode != "":
		list, err = prices.ReadOffer(data)
	case h.Manifest.ServiceID != "" && h.Manifest.CurrencyCode == "USD":
		list, err = readRateTable(data, h.Manifest.HawkFilePublicationDate, filepath.Join(folder, "locations.json"))
	}
	return source{h.PublicationDate + h.Manifest.HawkFilePublicationDate, list}, err
}

func readRateTable(data []byte, published, locationsPath string) (prices.List, error) {
	var rates struct {
		Regions map[string]map[string]struct{ Price string }
	}
	var locations map[string]struct{ Code string }
	names, err := datafile.Read(locationsPath, prices.MaxFileSize)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(datafile.DecodeJSON(data, &rates), datafile.DecodeJSON(names, &locations)); err != nil {
		return nil, err
	}
	date, _, _ := strings.Cut(published, "T")
	list := prices.List{}
	for location, entries := range rates.Regions {
		for _, m := range prices.Catalog {
			entry, ok := entries[m.RateKey]
			if !ok {
				continue
			}
			if locations[location].Code == "" {
				return nil, fmt.Errorf("locations.json has no code for %q", location)
			}
			if err := list.Set(locations[location].Code, date, m.Name, entry.Price); err != nil {
				return nil, err
			}
		}
	}
	return list, nil
}

// checkComplete makes sure that every region has the prices that any estimate needs.
func checkComplete(list prices.List) error {
	if len(list.Regions()) == 0 {
		return errors.New("the folder holds no DynamoDB prices")
	}
	for _, region := range list.Regions() {
		for _, m := range prices.Catalog {
			needed := m.Mode != "" || m.Name == prices.Alarm || m.Name == prices.Storage(table.Standard)
			if needed && !list[region].USD[m.Name].IsPositive() {
				return fmt.Errorf("no file has a price for %s in %s", m.Name, region)
			}
		}
	}
	return nil
}
