resource "aws_cloudwatch_metric_alarm" "throttling" {
  for_each = { for key, target in local.targets : key => target if var.throttle_alarm != null }

  alarm_name          = "${var.sizing.name}/${each.key} is throttled"
  namespace           = "AWS/DynamoDB"
  metric_name         = "${title(each.value.direction)}ThrottleEvents"
  dimensions          = { for name, value in { TableName = aws_dynamodb_table.this.name, GlobalSecondaryIndexName = each.value.index } : name => value if value != null }
  statistic           = "Sum"
  period              = 300
  evaluation_periods  = 1
  comparison_operator = "GreaterThanOrEqualToThreshold"
  threshold           = var.throttle_alarm.threshold
  treat_missing_data  = "notBreaching"
  alarm_actions       = [var.throttle_alarm.topic_arn]
  tags                = var.tags
}
