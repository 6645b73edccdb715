FROM busybox:1.37
COPY repro.sh /repro.sh
CMD ["sh", "/repro.sh"]
