# UNTESTED: written from the two images' manuals, and never started.
#   docker compose -f examples/compose.yaml up
# Both ports are bound to this computer only, as neither server asks for a login to use it.
services:
  grobid:
    image: grobid/grobid:0.9.1-crf
    init: true
    mem_limit: 4g
    ulimits:
      core: 0
    ports:
      - "127.0.0.1:8070:8070"

  fuseki:
    image: secoresearch/fuseki # not by Apache, which publishes no image; its dataset is called ds
    environment:
      ADMIN_PASSWORD: ${FUSEKI_ADMIN_PASSWORD:?choose a password for the web console}
      ENABLE_DATA_WRITE: "true"
    volumes:
      - fuseki:/fuseki-base/databases
    ports:
      - "127.0.0.1:3030:3030"

volumes:
  fuseki:
