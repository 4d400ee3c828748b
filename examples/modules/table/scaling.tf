locals {
  scheduled_targets = toset([for action in var.sizing.scheduled_actions : action.target])

  # Scheduled actions move a target's bounds, and AWS offers no way to read them
  # before planning. So such a target ignores its bounds, and is registered anew
  # when the sizing changes them. Every other target is updated in place.
  registrations = { for key, target in var.sizing.autoscaling : key => (
    contains(local.scheduled_targets, key) ? "${target.min_capacity} to ${target.max_capacity}" : "unscheduled"
  ) }
}

# AWS deletes a target's policy and actions with it, so they follow this too.
resource "terraform_data" "registration" {
  for_each = local.registrations
  input    = each.value
}

resource "aws_appautoscaling_target" "unscheduled" {
  for_each = { for key, target in var.sizing.autoscaling : key => target if !contains(local.scheduled_targets, key) }

  service_namespace  = "dynamodb"
  resource_id        = each.value.resource_id
  scalable_dimension = each.value.scalable_dimension
  min_capacity       = each.value.min_capacity
  max_capacity       = each.value.max_capacity

  depends_on = [aws_dynamodb_table.this]
}

resource "aws_appautoscaling_target" "scheduled" {
  for_each = { for key, target in var.sizing.autoscaling : key => target if contains(local.scheduled_targets, key) }

  service_namespace  = "dynamodb"
  resource_id        = each.value.resource_id
  scalable_dimension = each.value.scalable_dimension
  min_capacity       = each.value.min_capacity
  max_capacity       = each.value.max_capacity

  # When a target moves between the two resources, the old one must go first.
  depends_on = [aws_dynamodb_table.this, aws_appautoscaling_target.unscheduled]

  lifecycle {
    ignore_changes       = [min_capacity, max_capacity]
    replace_triggered_by = [terraform_data.registration[each.key]]
  }
}

resource "aws_appautoscaling_policy" "this" {
  for_each = var.sizing.autoscaling

  name               = "${each.value.predefined_metric_type}:${each.value.resource_id}"
  policy_type        = "TargetTrackingScaling"
  service_namespace  = "dynamodb"
  resource_id        = each.value.resource_id
  scalable_dimension = each.value.scalable_dimension

  target_tracking_scaling_policy_configuration {
    target_value       = each.value.target_value
    scale_in_cooldown  = each.value.scale_in_cooldown
    scale_out_cooldown = each.value.scale_out_cooldown

    predefined_metric_specification {
      predefined_metric_type = each.value.predefined_metric_type
    }
  }

  depends_on = [aws_appautoscaling_target.unscheduled, aws_appautoscaling_target.scheduled]

  lifecycle {
    replace_triggered_by = [terraform_data.registration[each.key]]
  }
}

resource "terraform_data" "action_registration" {
  for_each = var.sizing.scheduled_actions
  input    = local.registrations[each.value.target]
}

resource "aws_appautoscaling_scheduled_action" "this" {
  for_each = var.sizing.scheduled_actions

  name               = each.value.name
  service_namespace  = "dynamodb"
  resource_id        = each.value.resource_id
  scalable_dimension = each.value.scalable_dimension
  schedule           = each.value.schedule
  timezone           = each.value.timezone

  scalable_target_action {
    min_capacity = each.value.min_capacity
    max_capacity = each.value.max_capacity
  }

  # After the policy, since AWS refuses two changes to one target at once.
  depends_on = [aws_appautoscaling_target.scheduled, aws_appautoscaling_policy.this]

  lifecycle {
    replace_triggered_by = [terraform_data.action_registration[each.key]]
  }
}
