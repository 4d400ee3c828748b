"""Starts moto on a loopback port, with the one call that aws_appautoscaling_target needs and moto lacks."""

import sys

from moto.applicationautoscaling import responses
from moto.server import main


def no_tags(_self):
    return '{"Tags": {}}'


responses.ApplicationAutoScalingResponse.list_tags_for_resource = no_tags
main(["--host", "127.0.0.1", "--port", sys.argv[1]])
