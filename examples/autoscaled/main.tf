# An auto-scaled table with two global indexes, wired by hand. The table module
# does the same in one call, and unlike this it survives a change of strategy.

data "ddbcap_estimate" "orders" {
  name            = "orders"
  strategy        = "autoscaled"
  item_size_bytes = 2048

  global_secondary_index {
    name             = "by_customer"
    key_attributes   = ["customer_id"]
    projection_type  = "KEYS_ONLY"
    entry_size_bytes = 100
  }

  global_secondary_index {
    name           = "by_status"
    key_attributes = ["status"]
  }

  traffic {
    shape        = "daily"
    peak_to_mean = 1.8
  }

  read {
    name                = "get_order"
    operation           = "GetItem"
    requests_per_second = 5000
  }

  read {
    name                = "list_orders"
    operation           = "Query"
    index_name          = "by_customer"
    items_per_request   = 20
    requests_per_second = 200
  }

  read {
    name                = "open_orders"
    operation           = "Query"
    index_name          = "by_status"
    items_per_request   = 10
    requests_per_second = 40
  }

  write {
    name                = "place_order"
    operation           = "PutItem"
    requests_per_second = 1000
  }
}

locals {
  orders = data.ddbcap_estimate.orders
}

resource "aws_dynamodb_table" "orders" {
  name           = local.orders.name
  billing_mode   = local.orders.billing_mode
  read_capacity  = local.orders.read_capacity
  write_capacity = local.orders.write_capacity
  hash_key       = "order_id"

  attribute {
    name = "order_id"
    type = "S"
  }

  lifecycle {
    ignore_changes = [read_capacity, write_capacity] # auto scaling owns them
  }
}

# A resource for each index: ignoring the table's index blocks would also ignore a new one.
resource "aws_dynamodb_global_secondary_index" "by_customer" {
  table_name = aws_dynamodb_table.orders.name
  index_name = "by_customer"

  key_schema {
    attribute_name = "customer_id"
    attribute_type = "S"
    key_type       = "HASH"
  }

  projection {
    projection_type = "KEYS_ONLY"
  }

  provisioned_throughput {
    read_capacity_units  = local.orders.global_secondary_indexes["by_customer"].read_capacity
    write_capacity_units = local.orders.global_secondary_indexes["by_customer"].write_capacity
  }

  lifecycle {
    ignore_changes = [provisioned_throughput]
  }
}

resource "aws_dynamodb_global_secondary_index" "by_status" {
  table_name = aws_dynamodb_table.orders.name
  index_name = "by_status"

  key_schema {
    attribute_name = "status"
    attribute_type = "S"
    key_type       = "HASH"
  }

  projection {
    projection_type = "ALL"
  }

  provisioned_throughput {
    read_capacity_units  = local.orders.global_secondary_indexes["by_status"].read_capacity
    write_capacity_units = local.orders.global_secondary_indexes["by_status"].write_capacity
  }

  depends_on = [aws_dynamodb_global_secondary_index.by_customer] # DynamoDB builds one at a time

  lifecycle {
    ignore_changes = [provisioned_throughput]
  }
}

resource "aws_appautoscaling_target" "orders" {
  for_each = local.orders.autoscaling

  service_namespace  = "dynamodb"
  resource_id        = each.value.resource_id
  scalable_dimension = each.value.scalable_dimension
  min_capacity       = each.value.min_capacity
  max_capacity       = each.value.max_capacity

  depends_on = [aws_dynamodb_global_secondary_index.by_status] # and so on all before it
}

resource "aws_appautoscaling_policy" "orders" {
  for_each = local.orders.autoscaling

  name               = "${each.value.predefined_metric_type}:${each.value.resource_id}"
  policy_type        = "TargetTrackingScaling"
  service_namespace  = "dynamodb"
  resource_id        = aws_appautoscaling_target.orders[each.key].resource_id
  scalable_dimension = each.value.scalable_dimension

  target_tracking_scaling_policy_configuration {
    target_value       = each.value.target_value
    scale_in_cooldown  = each.value.scale_in_cooldown
    scale_out_cooldown = each.value.scale_out_cooldown

    predefined_metric_specification {
      predefined_metric_type = each.value.predefined_metric_type
    }
  }
}

output "summary" {
  value = local.orders.summary
}
