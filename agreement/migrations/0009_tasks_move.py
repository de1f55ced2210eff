"""Tasks now belong to `annotation`. They are short-lived, and no release has stored any."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("agreement", "0008_sums_with_terms")]
    operations = [migrations.DeleteModel("Task")]
