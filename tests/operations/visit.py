"""Run in a store's shell: prints the answers to some requests as JSON. With no server, no job sends or fetches."""

import json

from django.test import Client


def visit(addresses, username, password, token):
    member = Client(headers={"Host": "localhost"})
    assert member.post("/login/", {"username": username, "password": password}).status_code == 302
    stranger = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})
    answers = {}
    for address in addresses:
        client = stranger if address.startswith(("/api/", "/shared/")) else member
        response = client.get(address, follow=True)
        answers[address] = [response.status_code, response.getvalue().decode(errors="replace")]
    print(json.dumps(answers))
