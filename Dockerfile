# Cloud Run runs linux/amd64 only: build with --platform linux/amd64.
FROM python:3.11-slim AS python

FROM python AS packages
RUN pip install --no-cache-dir 'uv>=0.9'
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
ARG EXTRAS="--extra cloud --extra openai --extra yahoo"
ENV VIRTUAL_ENV=/opt/alphasieve UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1
# Dependencies come first, so that a change to the source does not install them again.
RUN uv venv "$VIRTUAL_ENV" \
    && uv pip install --torch-backend cpu --constraints constraints.txt -r pyproject.toml $EXTRAS \
    && rm -rf "$VIRTUAL_ENV"/lib/python*/site-packages/torch/include \
        "$VIRTUAL_ENV"/lib/python*/site-packages/torch/test
COPY alphasieve alphasieve
RUN uv pip install --no-deps .

FROM python
# LightGBM needs the system's OpenMP.
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*
# The base image ships its standard library without bytecode, and our user could not write any.
RUN python -m compileall -q -x '/(test|tests|lib2to3|site-packages)/' /usr/local/lib/python3.11 \
    && useradd --uid 10001 --create-home alphasieve
COPY --from=packages /opt/alphasieve /opt/alphasieve
# numba reuses a kernel only on the CPU that it was compiled for, and only from a folder that it
# can write to. x86-64-v3 (AVX2) stands for both the machine that builds and the one that runs.
ENV PATH=/opt/alphasieve/bin:$PATH \
    NUMBA_CPU_NAME=x86-64-v3 \
    NUMBA_CPU_FEATURES="" \
    NUMBA_CACHE_DIR=/home/alphasieve/kernels \
    ALPHASIEVE_HOME=/home/alphasieve/data
USER 10001
WORKDIR /home/alphasieve
COPY deploy/warm.py /opt/warm.py
RUN python /opt/warm.py
EXPOSE 8080
ENTRYPOINT ["alphasieve"]
# As it stands this refuses to start. Add --trust-iam, or --audience and --service-account.
CMD ["serve", "--host", "0.0.0.0"]
