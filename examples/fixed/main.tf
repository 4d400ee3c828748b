# Sensors that report at a steady rate need no auto scaling.

data "ddbcap_estimate" "readings" {
  name          = "readings"
  strategy      = "fixed"
  item_size_mix = { 900 = 80, 2500 = 20 }

  write {
    name                = "store_readings"
    operation           = "BatchWriteItem"
    items_per_request   = 25
    requests_per_second = 8
  }

  read {
    name                = "latest_reading"
    operation           = "GetItem"
    requests_per_second = 40
  }
}

resource "aws_dynamodb_table" "readings" {
  name           = data.ddbcap_estimate.readings.name
  billing_mode   = data.ddbcap_estimate.readings.billing_mode
  read_capacity  = data.ddbcap_estimate.readings.read_capacity
  write_capacity = data.ddbcap_estimate.readings.write_capacity
  hash_key       = "sensor_id"

  attribute {
    name = "sensor_id"
    type = "S"
  }
}

output "summary" {
  value = data.ddbcap_estimate.readings.summary
}
