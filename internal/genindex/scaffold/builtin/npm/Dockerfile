FROM {{BASE_IMAGE}}
WORKDIR /repro
# "verdict versions" sets RELEASED, so that each release gets the dependencies of its day.
ARG RELEASED
RUN npm install --no-audit --no-fund ${RELEASED:+--before="$RELEASED"} {{PACKAGE}}@{{VERSION}}
COPY repro.js .
CMD ["node", "repro.js"]
