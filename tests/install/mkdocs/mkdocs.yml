site_name: Capacity guide
theme:
  name: mkdocs
  highlightjs: false # It would be fetched from another origin.
extra_javascript:
  - nodefit/nodefit.js
