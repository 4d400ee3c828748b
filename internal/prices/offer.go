package prices

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"terraform-provider-ddbcap/internal/datafile"
	"terraform-provider-ddbcap/internal/units"
)

// MaxFileSize is the most that a price file may hold. AWS's DynamoDB offer for
// all regions is about 2 MB, and its CloudWatch offer about ten times that.
const MaxFileSize = 64 * units.MB

// offerFile is AWS's bulk Price List format.
type offerFile struct {
	OfferCode       string
	PublicationDate string
	Products        map[string]struct {
		Attributes struct{ RegionCode, UsageType string }
	}
	// Terms are keyed by product and then by term. OnDemand means "not
	// reserved", and holds the provisioned prices too.
	Terms struct {
		OnDemand, Reserved map[string]map[string]offerTerm
	}
}

type offerTerm struct {
	TermAttributes  struct{ LeaseContractLength string }
	PriceDimensions map[string]struct {
		Unit, EndRange string
		PricePerUnit   struct{ USD *string }
	}
}

// ReadOffer reads a Price List offer file of DynamoDB or CloudWatch.
func ReadOffer(data []byte) (List, error) {
	var file offerFile
	if err := datafile.DecodeJSON(data, &file); err != nil {
		return nil, err
	}
	if file.OfferCode != "AmazonDynamoDB" && file.OfferCode != "AmazonCloudWatch" {
		return nil, errors.New("it is not an AWS Price List offer file in JSON whose offerCode is AmazonDynamoDB or AmazonCloudWatch")
	}
	published, err := time.Parse(time.RFC3339, file.PublicationDate)
	if err != nil {
		return nil, errors.New("it has no publicationDate; use the file as AWS publishes it")
	}
	list := List{}
	for _, sku := range slices.Sorted(maps.Keys(file.Products)) {
		product := file.Products[sku].Attributes
		if !regionCode.MatchString(product.RegionCode) {
			continue
		}
		for _, term := range append(inOrder(file.Terms.OnDemand[sku]), inOrder(file.Terms.Reserved[sku])...) {
			for _, d := range inOrder(term.PriceDimensions) {
				key := offerKey{withoutRegion(product.UsageType), term.TermAttributes.LeaseContractLength, d.Unit == "Quantity"}
				i := slices.IndexFunc(Catalog, func(m Meter) bool { return m.offer == key })
				// A dimension whose range ends is a free tier.
				if i < 0 || !key.upfront && d.EndRange != "Inf" {
					continue
				}
				if d.PricePerUnit.USD == nil {
					return nil, fmt.Errorf("its prices for %s are not in US dollars; convert them and give them as price_overrides", product.RegionCode)
				}
				if err := list.Set(product.RegionCode, published.Format(time.DateOnly), Catalog[i].Name, *d.PricePerUnit.USD); err != nil {
					return nil, err
				}
			}
		}
	}
	if len(list) == 0 {
		return nil, errors.New("it holds no price that an estimate uses; download the whole offer file of the region")
	}
	return list, nil
}

// withoutRegion cuts a billing prefix such as SAE1- or EU- off a usage type.
// us-east-1 often has none, and IA- is a table class.
func withoutRegion(usageType string) string {
	if prefix, rest, ok := strings.Cut(usageType, "-"); ok && prefix != "IA" && prefix == strings.ToUpper(prefix) {
		return rest
	}
	return usageType
}

func inOrder[T any](m map[string]T) []T {
	values := make([]T, 0, len(m))
	for _, key := range slices.Sorted(maps.Keys(m)) {
		values = append(values, m[key])
	}
	return values
}
