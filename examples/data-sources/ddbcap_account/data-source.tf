data "ddbcap_estimate" "events" {
  name            = "events"
  region          = "us-east-1"
  item_size_bytes = 1000

  write {
    name                = "put_event"
    operation           = "PutItem"
    requests_per_second = 800
  }
}

data "ddbcap_account" "production" {
  tables = [data.ddbcap_estimate.events.usage_json]
}

output "to_buy" {
  value = data.ddbcap_account.production.reservations
}
