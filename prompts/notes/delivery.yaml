# What an agent is told when the person moves a change onto a newer base.
resolve_conflicts: |-
  I have moved the change onto a newer base commit, and these files conflict:
  {% for conflict in conflicts %}
  - {{ conflict.path }}: {% case conflict.kind -%}
  {%- when "lines" %}both sides changed the same lines, which now stand between conflict markers.
  {%- when "removed_by_base" %}the new base has removed or renamed it, so the task's change to it is gone.
  {%- when "removed_by_task" %}the task removed it but the new base has changed it, so it is back.
  {%- when "folder" %}the new base has a file or folder in its way, so the task's file is gone.
  {%- when "denied" %}the new base denies this path, so the task's change to it is gone. Leave it alone.
  {%- else %}both sides changed it and it can't be merged by lines, so it holds the new base's version.
  {%- endcase %}
  {%- endfor %}
  {%- if more > 0 %}
  - and {{ more }} more. Search for "proofloop: this task" to find those with markers.
  {%- endif %}
  {% if lost != "" %}
  Where no markers could be left, the task's change had been:

  {{ lost }}
  {%- endif %}
  Resolve each so that what the task set out to do and what the new base does both hold. Remove every conflict marker, since nothing is delivered while one remains.
