FROM python:3.13-slim
RUN --mount=target=/source pip install --no-cache-dir /source
RUN useradd --system --uid 900 eduadapt && install -d -o eduadapt -m 700 /var/lib/eduadapt
USER eduadapt
ENV EDUADAPT_HOME=/var/lib/eduadapt PYTHONUNBUFFERED=1
VOLUME /var/lib/eduadapt
EXPOSE 8000
CMD ["eduadapt", "serve", "--host", "0.0.0.0", "--no-link"]
