data "ddbcap_prices" "ireland" {
  region = "eu-west-1"
}

output "usd_per_million_writes" {
  value = data.ddbcap_prices.ireland.prices["write_request_unit"] * 1000000
}
