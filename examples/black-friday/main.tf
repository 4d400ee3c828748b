# Eight times the usual traffic for one day, with a report for the pull request.

data "ddbcap_estimate" "carts" {
  name            = "carts"
  strategy        = "scheduled"
  item_size_bytes = 3000
  include_report  = true

  traffic {
    shape        = "daily"
    peak_to_mean = 1.7
    peak_hour    = 20
    timezone     = "America/New_York"
  }

  read {
    name                = "view_cart"
    operation           = "GetItem"
    consistent_read     = true
    requests_per_second = 1200
  }

  write {
    name                = "save_cart"
    operation           = "PutItem"
    requests_per_second = 250
  }

  event {
    name             = "black_friday"
    start_time       = "2027-11-26T00:00:00-05:00"
    timezone         = "America/New_York"
    duration_minutes = 24 * 60
    multiplier       = 8
    ramp_minutes     = 10
  }
}

variable "throttle_alarm" {
  description = "The SNS topic to tell of throttling."
  type        = object({ topic_arn = string })
  default     = null
}

module "carts" {
  source         = "../modules/table"
  sizing         = data.ddbcap_estimate.carts
  hash_key       = "cart_id"
  throttle_alarm = var.throttle_alarm
}

output "summary" {
  value = data.ddbcap_estimate.carts.summary
}

# terraform output -raw report > report.md
output "report" {
  value = data.ddbcap_estimate.carts.report_markdown
}
