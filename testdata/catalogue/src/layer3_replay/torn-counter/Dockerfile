FROM busybox:1.37
COPY replay.sh /replay.sh
CMD ["sh", "/replay.sh"]
