output "name" {
  description = "The table's name."
  value       = aws_dynamodb_table.this.name
}

output "arn" {
  description = "The table's ARN, known once its scaling is in place, as a replica needs it."
  value       = aws_dynamodb_table.this.arn
  depends_on  = [aws_appautoscaling_policy.this]
}

output "stream_arn" {
  description = "The ARN of the table's stream, if it has one."
  value       = aws_dynamodb_table.this.stream_arn
}

output "capacity" {
  description = "The capacity that this plan gives each target."
  value       = local.capacity
}
