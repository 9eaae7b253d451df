#!/bin/sh
# Runs a server in the folder that this script was copied to, beside a new self-signed certificate.
set -eu

cd "$(dirname "$0")"
PATH=$PATH:/usr/sbin

openssl ecparam -name prime256v1 -genkey -noout -out key.pem
chmod 600 key.pem
openssl req -new -x509 -key key.pem -subj /CN=localhost -days 2 -out certificate.pem

# Started by root, h2o serves as nobody, who must be able to open the reply.
printf 'Hello World' >hello.txt
chmod a+r hello.txt
chmod a+x .

exec "$@"
