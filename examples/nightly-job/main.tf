# A steady table with a three-hour import every night, too sudden for auto scaling alone.

data "ddbcap_estimate" "catalog" {
  name            = "catalog"
  strategy        = "scheduled"
  item_size_bytes = 1000

  read {
    name                = "get_product"
    operation           = "GetItem"
    requests_per_second = 800
  }

  write {
    name                = "update_stock"
    operation           = "PutItem"
    requests_per_second = 300
  }

  write {
    name                = "import"
    operation           = "PutItem"
    schedule            = "cron(0 2 * * ? *)"
    timezone            = "America/Chicago"
    duration_minutes    = 180
    requests_per_second = 6000
  }
}

module "catalog" {
  source   = "../modules/table"
  sizing   = data.ddbcap_estimate.catalog
  hash_key = "product_id"
}

output "summary" {
  value = data.ddbcap_estimate.catalog.summary
}
