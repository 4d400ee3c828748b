output "shards" {
  value = provider::ddbcap::write_shards(2700) # 3
}
