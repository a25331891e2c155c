site_name: Capacity guide
theme:
  name: mkdocs
  highlightjs: false # It would be fetched from another origin.
  user_color_mode_toggle: true
extra_javascript:
  - nodefit/nodefit.js
