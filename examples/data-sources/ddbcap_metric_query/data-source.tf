data "ddbcap_metric_query" "orders" {
  name        = "orders"
  index_names = ["by_customer"]
  start_time  = timeadd(plantimestamp(), "-720h")
  end_time    = plantimestamp()
}

# terraform output -raw query > query.json
# aws cloudwatch get-metric-data --cli-input-json file://query.json --output json > metrics.json
output "query" {
  value = data.ddbcap_metric_query.orders.json
}
