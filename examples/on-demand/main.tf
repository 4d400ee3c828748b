# A quiet table with a rare 60-fold peak: provisioning for the peak would cost far more.

data "ddbcap_estimate" "votes" {
  name            = "votes"
  strategy        = "on_demand"
  item_size_bytes = 300

  write {
    name                     = "cast_vote"
    operation                = "PutItem"
    requests_per_second      = 50
    peak_requests_per_second = 3000
  }

  read {
    name               = "check_vote"
    operation          = "GetItem"
    consistent_read    = true
    requests_per_month = 20000000
  }
}

resource "aws_dynamodb_table" "votes" {
  name           = data.ddbcap_estimate.votes.name
  billing_mode   = data.ddbcap_estimate.votes.billing_mode
  read_capacity  = data.ddbcap_estimate.votes.read_capacity
  write_capacity = data.ddbcap_estimate.votes.write_capacity
  hash_key       = "voter_id"

  attribute {
    name = "voter_id"
    type = "S"
  }
}

output "summary" {
  value = data.ddbcap_estimate.votes.summary
}
