output "units" {
  value = provider::ddbcap::write_units(1500, "transactional") # 4
}
