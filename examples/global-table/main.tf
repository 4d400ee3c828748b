# A table in two regions, made in the order that AWS needs: the table, its write
# scaling, the replica, and last the replica's own read scaling.

data "ddbcap_estimate" "profiles" {
  name            = "profiles"
  strategy        = "autoscaled"
  item_size_bytes = 1000
  item_count      = 50000000

  replica {
    region        = "eu-west-1"
    reads_percent = 30
  }

  read {
    name                = "get_profile"
    operation           = "GetItem"
    requests_per_second = 4000
  }

  write {
    name                = "save_profile"
    operation           = "PutItem"
    requests_per_second = 200
  }

  write {
    name                = "expire_profile"
    operation           = "TimeToLiveDelete"
    requests_per_second = 20
  }
}

locals {
  replica = data.ddbcap_estimate.profiles.replicas["eu-west-1"]
}

module "profiles" {
  source        = "../modules/table"
  sizing        = data.ddbcap_estimate.profiles
  hash_key      = "user_id"
  ttl_attribute = "expires_at"
}

resource "aws_dynamodb_table_replica" "profiles" {
  region           = "eu-west-1"
  global_table_arn = module.profiles.arn # waits for the write scaling
}

resource "aws_appautoscaling_target" "replica_reads" {
  for_each = local.replica.autoscaling

  region             = aws_dynamodb_table_replica.profiles.region
  service_namespace  = "dynamodb"
  resource_id        = each.value.resource_id
  scalable_dimension = each.value.scalable_dimension
  min_capacity       = each.value.min_capacity
  max_capacity       = each.value.max_capacity
}

resource "aws_appautoscaling_policy" "replica_reads" {
  for_each = local.replica.autoscaling

  region             = aws_appautoscaling_target.replica_reads[each.key].region
  name               = "${each.value.predefined_metric_type}:${each.value.resource_id}"
  policy_type        = "TargetTrackingScaling"
  service_namespace  = "dynamodb"
  resource_id        = each.value.resource_id
  scalable_dimension = each.value.scalable_dimension

  target_tracking_scaling_policy_configuration {
    target_value = each.value.target_value

    predefined_metric_specification {
      predefined_metric_type = each.value.predefined_metric_type
    }
  }
}

output "summary" {
  value = data.ddbcap_estimate.profiles.summary
}
