# Reproduces {{TITLE}}
FROM {{BASE_IMAGE}}
COPY repro.sh /repro.sh
CMD ["sh", "/repro.sh"]
