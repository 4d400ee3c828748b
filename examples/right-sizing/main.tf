# Three weeks of synthetic history, in the form of a CloudWatch console download,
# for a table that was given fixed capacity and forgotten.

data "ddbcap_rightsizing" "sessions" {
  name          = "sessions"
  strategy      = "autoscaled"
  metrics_files = ["${path.module}/synthetic-history.csv.gz"]

  current {
    target   = "table/read"
    capacity = 4000
  }

  current {
    target   = "table/write"
    capacity = 3000
  }
}

output "summary" {
  value = data.ddbcap_rightsizing.sessions.summary
}
