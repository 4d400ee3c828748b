# What to reserve for two tables whose busy hours differ, with some writes reserved already.

data "ddbcap_estimate" "table" {
  for_each = { europe = "Europe/Berlin", pacific = "America/Los_Angeles" }

  name            = "events-${each.key}"
  strategy        = "autoscaled"
  item_size_bytes = 1000

  traffic {
    shape    = "daily"
    timezone = each.value
  }

  read {
    name                = "get_event"
    operation           = "GetItem"
    requests_per_second = 3000
  }

  write {
    name                = "put_event"
    operation           = "PutItem"
    requests_per_second = 800
  }
}

data "ddbcap_account" "production" {
  tables    = [for table in data.ddbcap_estimate.table : table.usage_json]
  free_tier = true

  owned_reservation {
    region      = "us-east-1"
    write_units = 500
  }
}

output "summary" {
  value = data.ddbcap_account.production.summary
}
