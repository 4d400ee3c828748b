variable "sizing" {
  description = "A whole ddbcap_estimate or ddbcap_rightsizing, such as data.ddbcap_estimate.orders."
  type = object({
    name                 = string
    region               = string
    billing_mode         = string
    table_class          = string
    read_capacity        = number
    write_capacity       = number
    on_demand_throughput = map(number)
    warm_throughput      = map(number)
    global_secondary_indexes = map(object({
      read_capacity        = number
      write_capacity       = number
      on_demand_throughput = map(number)
      warm_throughput      = map(number)
    }))
    autoscaling = map(object({
      resource_id            = string
      scalable_dimension     = string
      predefined_metric_type = string
      min_capacity           = number
      max_capacity           = number
      target_value           = number
      scale_in_cooldown      = number
      scale_out_cooldown     = number
    }))
    scheduled_actions = map(object({
      target             = string
      name               = string
      resource_id        = string
      scalable_dimension = string
      schedule           = string
      timezone           = string
      min_capacity       = number
      max_capacity       = number
    }))
    replicas               = map(object({}))
    point_in_time_recovery = optional(bool, false)
  })
}

variable "hash_key" {
  description = "The table's partition key."
  type        = string
}

variable "range_key" {
  description = "The table's sort key."
  type        = string
  default     = null
}

variable "attribute_types" {
  description = "N or B, by name, for the keys of the table and its indexes that are not strings."
  type        = map(string)
  default     = {}
}

variable "global_secondary_indexes" {
  description = "The keys and projection of each global index of the sizing, by name."
  type = map(object({
    hash_key           = string
    range_key          = optional(string)
    projection_type    = optional(string, "ALL")
    non_key_attributes = optional(set(string), [])
  }))
  default = {}
}

variable "local_secondary_indexes" {
  description = "The sort key and projection of each local index, by name."
  type = map(object({
    range_key          = string
    projection_type    = optional(string, "ALL")
    non_key_attributes = optional(set(string), [])
  }))
  default = {}
}

variable "ttl_attribute" {
  description = "The attribute that holds an item's time to live."
  type        = string
  default     = null
}

variable "stream_view_type" {
  description = "Turns the table's stream on. A table with replicas always has one, of NEW_AND_OLD_IMAGES."
  type        = string
  default     = null
}

variable "kms_key_arn" {
  description = "A key to encrypt the table with, in place of AWS's own."
  type        = string
  default     = null
}

variable "deletion_protection_enabled" {
  description = "Set it to false and apply before destroying the table."
  type        = bool
  default     = true
}

variable "throttle_alarm" {
  description = "An SNS topic to tell when the table or an index throttles. The alarms, one for each target, are not in the estimate."
  type = object({
    topic_arn = string
    threshold = optional(number, 1) # throttle events in five minutes
  })
  default = null
}

variable "tags" {
  description = "Tags for the table and the alarms."
  type        = map(string)
  default     = {}
}
