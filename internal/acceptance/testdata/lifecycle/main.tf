terraform {
  required_providers {
    aws    = { source = "hashicorp/aws" }
    ddbcap = { source = "terraform.local/ddbcap/ddbcap" }
  }
}

variable "strategy" { default = "autoscaled" }
variable "load" { default = 1 }
variable "name" { default = "ledger" }
variable "hash_key" { default = "id" }
variable "projection" { default = "ALL" }

variable "indexes" {
  type    = list(string)
  default = ["by_customer"]
}

variable "unsized_indexes" {
  type    = list(string)
  default = []
}

data "ddbcap_estimate" "this" {
  name            = var.name
  strategy        = var.strategy
  item_size_bytes = 1000

  dynamic "global_secondary_index" {
    for_each = var.indexes
    content {
      name = global_secondary_index.value
    }
  }

  read {
    name                = "get"
    operation           = "GetItem"
    requests_per_second = 400 * var.load
  }

  write {
    name                = "put"
    operation           = "PutItem"
    requests_per_second = 100 * var.load
  }

  write {
    name                = "import"
    operation           = "PutItem"
    schedule            = "cron(0 2 * * ? *)"
    duration_minutes    = 60
    requests_per_second = 700 * var.load
  }
}

module "table" {
  source                   = "../modules/table"
  sizing                   = data.ddbcap_estimate.this
  hash_key                 = var.hash_key
  global_secondary_indexes = { for name in concat(var.indexes, var.unsized_indexes) : name => { hash_key = "${name}_key", projection_type = var.projection } }
}

output "sizing" {
  value = data.ddbcap_estimate.this
}
