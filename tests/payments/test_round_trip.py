import pytest

from stanchion.payments.rules import ChainLookup, ChainStatus, Outcome
from tests.support.chains import FUNDS, NETWORKS, PAY_TO, decode


@pytest.mark.parametrize(("version", "name"), [(1, "X-PAYMENT-RESPONSE"), (2, "PAYMENT-RESPONSE")])
def test_money_comes_in_and_goes_back_at_its_real_amount(
    fake, services, offer, rail, version, name
):
    guest = fake.payer(rail)
    signed = services.parse(guest.pay(12_345), version)
    services.processor.verify(signed, offer)
    assert services.chains.look_up(signed.payment).status is ChainStatus.NOT_YET

    paid = services.processor.settle(signed, offer)
    assert paid.outcome is Outcome.SETTLED
    assert fake.balance(PAY_TO[rail]) == signed.payment.amount == 12_345
    assert services.chains.look_up(signed.payment) == ChainLookup(
        ChainStatus.LANDED, paid.transaction
    )
    assert decode(
        services.processor.receipt(signed.payment, version, paid.transaction).headers[name]
    ) == {
        "success": True,
        "transaction": paid.transaction,
        "network": NETWORKS[rail][version],
        "payer": guest.address,
    }

    refund = services.wallets.sign(signed.payment)
    returned = services.wallets.send(refund)
    assert fake.balance(guest.address) == FUNDS
    assert services.chains.look_up(refund.payment) == ChainLookup(
        ChainStatus.LANDED, returned.transaction
    )
