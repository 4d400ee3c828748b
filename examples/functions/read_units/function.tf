output "units" {
  value = provider::ddbcap::read_units(9 * 1024, "eventual") # 1.5
}
