"""Starts moto on a loopback port, with two gaps filled that the AWS provider would fall into."""

import sys

from moto.applicationautoscaling import responses
from moto.dynamodb.models import DynamoDBBackend
from moto.server import main

append_tags = DynamoDBBackend.tag_resource


def no_tags(_self):
    """aws_appautoscaling_target lists its tags, and moto has no such call."""
    return '{"Tags": {}}'


def replace_tags(self, table_arn, tags):
    """moto keeps the old value of a tag too, and past ten of them pages for ever."""
    self.untag_resource(table_arn, [tag["Key"] for tag in tags])
    append_tags(self, table_arn, tags)


responses.ApplicationAutoScalingResponse.list_tags_for_resource = no_tags
DynamoDBBackend.tag_resource = replace_tags
main(["--host", "127.0.0.1", "--port", sys.argv[1]])
