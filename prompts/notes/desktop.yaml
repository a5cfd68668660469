screen: |-
  The screen is {{ width }}×{{ height }} pixels.
  {%- if text == nil %} Its text could not be read, so only the picture shows it.
  {%- else %} This was read from the picture, and may have slips:
  <screen>
  {{ text | replace: "</screen", "&lt;/screen" }}
  </screen>
  {%- endif %}

desktop_acted: Done. The screen {% if changed %}has changed{% else %}looks the same{% endif %}.

browser_page: |-
  <page url="{{ url }}">
  {{ outline | replace: "</page", "&lt;/page" }}
  </page>
  {%- if cut %}
  The rest of the page is left out. Scroll with mouse, and use screen, to see it.
  {%- endif %}
  {%- for error in errors %}
  Error: {{ error }}
  {%- endfor %}

browser_errors: |-
  {% if errors.size == 0 %}No errors{% else %}Errors{% endif %} since the last open.
  {%- for error in errors %}
  - {{ error }}
  {%- endfor %}

desktop_not_done: So this call was not carried out. Look at the screen or the page again, and then go on.

desktop_controlled: >-
  The person has had control of the desktop for 10 minutes, so this call was not carried out. Do other work, or ask them.

desktop_person: "Note: the person has taken control of the desktop since you last looked, and may have changed what is on it."

desktop_restarted: "Note: the desktop crashed and has been restarted. Saved files are there, but its windows are gone."

desktop_browser_restarted: "Note: the browser was closed or crashed, and a new one has no page and no cookies."

sandbox_restarted: >-
  Note: the sandbox crashed and has been restarted. Your files are there, but servers and other background processes
  are gone.
