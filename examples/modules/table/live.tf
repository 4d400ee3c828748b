# The table as it is now, if it exists. Passing its live capacity back is what
# lets auto scaling own that capacity. ignore_changes cannot be turned off, so it
# would also ignore fixed capacity, a new index and a switch to provisioned.

data "aws_region" "current" {}

data "aws_dynamodb_tables" "all" {}

data "aws_dynamodb_table" "live" {
  count = contains(coalesce(data.aws_dynamodb_tables.all.names, []), var.sizing.name) ? 1 : 0
  name  = var.sizing.name
}

locals {
  live         = one(data.aws_dynamodb_table.live)
  live_indexes = { for index in try(local.live.global_secondary_index, []) : index.name => index }

  # The table and its global indexes, by the prefix of their targets' keys.
  sized_parts = merge({ table = var.sizing }, { for name, index in var.sizing.global_secondary_indexes : "index/${name}" => index })
  live_parts  = merge({ table = local.live }, { for name, index in local.live_indexes : "index/${name}" => index })

  targets = merge([for part, sized in local.sized_parts : {
    for direction in ["read", "write"] : "${part}/${direction}" => {
      index     = part == "table" ? null : trimprefix(part, "index/")
      direction = direction
      sized     = sized["${direction}_capacity"]
      live      = try(local.live.billing_mode == var.sizing.billing_mode ? local.live_parts[part]["${direction}_capacity"] + 0 : 0, 0)
    }
  }]...)

  # A tag records the sizing that was last applied. A new sizing lifts capacity
  # to what is safe without scaling, once; after that it is auto scaling's again.
  sizing_tag = "ddbcap:sizing"
  sizing_id  = substr(sha256(jsonencode([var.sizing.autoscaling, { for key, target in local.targets : key => target.sized }])), 0, 16)
  resized    = try(local.live.tags[local.sizing_tag], null) != local.sizing_id

  capacity = { for key, target in local.targets : key => (
    target.live == 0 ? target.sized :
    target.sized == null ? (target.index == null ? null : target.live) : # on demand, whatever an index still reports stays
    !contains(keys(var.sizing.autoscaling), key) ? target.sized :
    local.resized ? max(target.live, target.sized) : target.live
  ) }

  # A ceiling that is no longer asked for is lifted with -1: leaving the block out would keep it.
  ceilings = { for part, sized in local.sized_parts : part => var.sizing.billing_mode == "PROVISIONED" ? [] : [
    for ceiling in [{
      for name in ["max_read_request_units", "max_write_request_units"] : name => try(
        sized.on_demand_throughput[name] + 0,
        local.live_parts[part].on_demand_throughput[0][name] != 0 ? -1 : null,
        null
      )
    }] : ceiling if anytrue([for units in ceiling : units != null])
  ] }

  # Warm throughput only ever rises: the AWS provider replaces a table to lower it.
  warm_throughput = { for part, sized in local.sized_parts : part => [
    for asked in sized.warm_throughput[*] : {
      for name, least in { read_units_per_second = 12000, write_units_per_second = 4000 } :
      name => max(least, coalesce(asked[name], 0), try(local.live_parts[part].warm_throughput[0][name] + 0, 0))
    }
  ] }
}
