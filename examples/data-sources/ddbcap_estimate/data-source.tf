data "ddbcap_estimate" "orders" {
  name            = "orders"
  region          = "us-east-1"
  item_size_bytes = 2048

  traffic {
    shape        = "daily"
    peak_to_mean = 1.8
  }

  read {
    name                = "get_order"
    operation           = "GetItem"
    requests_per_second = 5000
  }

  write {
    name                = "place_order"
    operation           = "PutItem"
    requests_per_second = 1000
  }
}

output "summary" {
  value = data.ddbcap_estimate.orders.summary
}
