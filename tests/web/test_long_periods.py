from tests.factories import add, analyse, record
from tests.web.routes import address, domain_routes


def test_every_page_takes_or_refuses_the_longest_period(web, domain):
    add(domain, [record("Kettles boil over", url="https://kettles.example/boil")])
    analyse(domain)
    for route, _ in domain_routes():
        response = web.get(address(route, domain), {"from": "0001-01-01", "to": "9999-12-31"})
        assert response.status_code < 500, route
        assert len(response.getvalue()) < 2_000_000, route
