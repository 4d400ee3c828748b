output "from_an_object" {
  value = provider::ddbcap::item_size({ id = "order-1", total = 59.9, tags = ["gift"] }) # 29
}

output "from_dynamodb_json" {
  value = provider::ddbcap::item_size(jsonencode({ id = { S = "order-1" }, photo = { B = "AAEC" } })) # 17
}
