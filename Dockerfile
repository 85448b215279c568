FROM python:3.12-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 SOCIALMINER_DATA_DIR=/data
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-deps -r requirements.txt
COPY . .
RUN pip install --no-deps . && useradd --system --uid 1000 miner && install -d -o miner -m 700 /data

USER miner
VOLUME /data
EXPOSE 8000
CMD ["socialminer", "serve", "--host", "0.0.0.0"]
