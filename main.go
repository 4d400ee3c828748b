// Command terraform-provider-ddbcap serves the ddbcap provider to Terraform or OpenTofu.
package main

import (
	"context"
	"flag"
	"log"
	"os"

	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"terraform-provider-ddbcap/internal/provider"
)

// version is set by the release build.
var version = "dev"

func main() {
	debug := flag.Bool("debug", false, "wait for Terraform to attach, for debuggers and profilers")
	flag.Parse()
	// The SDK formats trace logs even when Terraform is going to drop them.
	if os.Getenv("TF_LOG") == "" && os.Getenv("TF_LOG_PROVIDER") == "" {
		for _, name := range []string{"TF_LOG_SDK", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_SDK_PROTO"} {
			if os.Getenv(name) == "" {
				_ = os.Setenv(name, "off") // failing to costs only time
			}
		}
	}
	err := providerserver.Serve(context.Background(), func() framework.Provider { return provider.New(version) },
		providerserver.ServeOpts{Address: provider.Address, Debug: *debug})
	if err != nil {
		log.Fatal(err)
	}
}
