# A made-up order service: a daily wave, two indexes and a nightly import.

terraform {
  required_providers {
    ddbcap = { source = "terraform.local/ddbcap/ddbcap" }
  }
}

data "ddbcap_estimate" "orders" {
  name            = "orders"
  region          = "us-east-1"
  strategy        = "scheduled"
  item_size_bytes = 1800
  item_count      = 120000000
  include_report  = true

  global_secondary_index {
    name             = "by_customer"
    key_attributes   = ["customer_id", "placed_at"]
    projection_type  = "KEYS_ONLY"
    entry_size_bytes = 120
  }

  global_secondary_index {
    name           = "by_status"
    key_attributes = ["status", "placed_at"]
    items_percent  = 5
  }

  traffic {
    shape           = "daily"
    peak_to_mean    = 1.8
    weekend_percent = 70
    timezone        = "America/New_York"
  }

  read {
    name                = "get_order"
    operation           = "GetItem"
    requests_per_second = 3000
  }

  read {
    name                = "list_orders"
    operation           = "Query"
    index_name          = "by_customer"
    items_per_request   = 25
    requests_per_second = 400
  }

  read {
    name                = "open_orders"
    operation           = "Query"
    index_name          = "by_status"
    items_per_request   = 50
    requests_per_second = 10
  }

  write {
    name                = "place_order"
    operation           = "PutItem"
    requests_per_second = 150
  }

  write {
    name                = "advance_order"
    operation           = "UpdateItem"
    updated_attributes  = ["status"]
    requests_per_second = 200
  }

  write {
    name              = "import"
    operation         = "BatchWriteItem"
    items_per_request = 25
    schedule          = "cron(0 2 * * ? *)"
    timezone          = "America/New_York"
    duration_minutes  = 90
    items_per_run     = 10000000
    index_effects     = { by_status = "none" }
  }
}

output "summary" {
  value = data.ddbcap_estimate.orders.summary
}
