package main

import (
	"testing"

	. "terraform-provider-ddbcap/internal/testkit"
)

func TestTheEmbeddedPricesComeFromAWSsFiles(t *testing.T) {
	generated, err := generate(Shared(t, "prices"))
	Must(t, err)
	Equal(t, "prices.csv", string(Read(t, "../prices.csv")), string(generated))
}
