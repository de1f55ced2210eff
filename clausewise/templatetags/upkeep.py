from django import template

from clausewise.upkeep import checks

register = template.Library()
register.simple_tag(checks.urgent, name="urgent_findings")
