data "ddbcap_rightsizing" "sessions" {
  name          = "sessions"
  region        = "us-east-1"
  strategy      = "autoscaled"
  metrics_files = ["${path.module}/../../right-sizing/synthetic-history.csv.gz"]

  current {
    target       = "table/write"
    min_capacity = 1000
    max_capacity = 4000
    target_value = 70
  }
}

output "write_scaling" {
  value = data.ddbcap_rightsizing.sessions.autoscaling["table/write"]
}
