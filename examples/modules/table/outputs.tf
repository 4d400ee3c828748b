output "table" {
  description = "The aws_dynamodb_table."
  value       = aws_dynamodb_table.this
}

output "arn" {
  description = "The table's ARN, known once its scaling is in place, as a replica needs it."
  value       = aws_dynamodb_table.this.arn
  depends_on  = [aws_appautoscaling_policy.this]
}
