# Stops the plan where an apply would replace the table, rebuild an index in
# place, or leave something without capacity.

locals {
  identity = {
    name      = var.sizing.name
    region    = var.sizing.region
    hash_key  = "${var.hash_key} (${local.attributes[var.hash_key]})"
    range_key = var.range_key == null ? "" : "${var.range_key} (${local.attributes[var.range_key]})"
    local_secondary_indexes = jsonencode({
      for name, index in var.local_secondary_indexes : name => [index.range_key, local.attributes[index.range_key], index.projection_type, sort(index.non_key_attributes)]
    })
  }
  changed_identity = [for part, now in local.identity : "${part} was ${terraform_data.identity.input[part]} and is now ${now}" if now != terraform_data.identity.input[part]]

  # These catch an imported table too, of which the identity knows nothing.
  retyped = [for attribute in try(local.live.attribute, []) : attribute.name if lookup(local.attributes, attribute.name, attribute.type) != attribute.type]
  rekeyed = try(jsonencode([
    compact([local.live.hash_key, local.live.range_key]),
    { for index in local.live.local_secondary_index : index.name => [index.range_key, index.projection_type, sort(compact(index.non_key_attributes))] },
    ]) != jsonencode([
    compact([var.hash_key, var.range_key]),
    { for name, index in var.local_secondary_indexes : name => [index.range_key, index.projection_type, sort(index.non_key_attributes)] },
  ]), false)
  rebuilt_indexes = [
    for name, index in var.global_secondary_indexes : name if try(
      jsonencode([local.live_indexes[name].key_schema[*].attribute_name, local.live_indexes[name].projection_type, sort(compact(local.live_indexes[name].non_key_attributes))]) !=
      jsonencode([compact([index.hash_key, index.range_key]), index.projection_type, sort(index.non_key_attributes)]),
      false
    )
  ]

  unsized = [for key, target in local.targets : key if target.sized == null && var.sizing.billing_mode == "PROVISIONED"]
}

# What the table was first created with.
resource "terraform_data" "identity" {
  input = local.identity

  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "guard" {
  lifecycle {
    precondition {
      condition     = length(local.changed_identity) == 0
      error_message = "This would replace the table and lose its data: ${join("; ", local.changed_identity)}. Undo the change. To move, add a second module block for a new table, copy the data, and then remove this one. If the table was never created, plan with -replace on this module's terraform_data.identity."
    }

    precondition {
      condition     = !local.rekeyed && length(local.retyped) == 0
      error_message = "The table ${var.sizing.name} exists with other keys, key types or local indexes, and DynamoDB cannot change those. Make hash_key, range_key, attribute_types and local_secondary_indexes match `aws dynamodb describe-table`."
    }

    precondition {
      condition     = length(local.rebuilt_indexes) == 0
      error_message = "The keys or projection of ${join(", ", local.rebuilt_indexes)} changed, which would delete the index and fail its queries until it is rebuilt. Add an index under a new name, move the queries to it, and then remove the old one."
    }

    precondition {
      condition     = toset(keys(var.global_secondary_indexes)) == toset(keys(var.sizing.global_secondary_indexes)) || length(var.global_secondary_indexes) + length(var.sizing.global_secondary_indexes) == 0
      error_message = "The sizing has the global indexes [${join(", ", keys(var.sizing.global_secondary_indexes))}], but global_secondary_indexes has [${join(", ", keys(var.global_secondary_indexes))}]. Declare each index in both, so that none is left without capacity."
    }

    precondition {
      condition     = length(local.unsized) == 0
      error_message = "The sizing has no capacity for ${join(", ", local.unsized)}. Export the missing metrics, or give today's settings in a current block."
    }

    precondition {
      condition     = var.sizing.region == data.aws_region.current.region
      error_message = "The sizing is for ${var.sizing.region}, but the AWS provider works in ${data.aws_region.current.region}. Give both the same region."
    }
  }
}
