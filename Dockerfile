FROM python:3.14-slim
COPY . /source
RUN pip install --no-cache-dir /source && rm -r /source
# The solvers are compiled where any user can keep them, so that no fit waits for it.
ENV NUMBA_CACHE_DIR=/var/cache/lambdascope
RUN python -m regression_core.solvers.kernel && chown -R nobody $NUMBA_CACHE_DIR
USER nobody
EXPOSE 8501
ENTRYPOINT ["lambdascope", "open", "--no-browser", "--host", "0.0.0.0", "--public-name", "localhost"]
