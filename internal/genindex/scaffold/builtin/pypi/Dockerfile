FROM {{BASE_IMAGE}}
WORKDIR /repro
RUN pip install --no-cache-dir "pip>=26"
# "verdict versions" sets RELEASED, so that each release gets the dependencies of its day.
ARG RELEASED
RUN pip install --no-cache-dir ${RELEASED:+--uploaded-prior-to="$RELEASED"} "{{PACKAGE}}=={{VERSION}}"
COPY repro.py .
CMD ["python", "repro.py"]
