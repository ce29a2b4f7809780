"""English and German stop words."""

STOP_WORDS = frozenset(
    """a about after again all also always an and any are as at be because been before being but
    by can could did do does each every for from get got had has have how i if in instead into is
    it its just kept made make more never no not now of off on once one only or our out over s
    should so some still t than that the their them then there these they this to too until up us
    use used using was we were what when where which while who will with without would you
    aber als am auf aus bei beim bis das dass dem den der des die ein eine einem einen einer es
    für hat im ist mit nach nicht noch nur oder sich sie sind und vom von vor war weil wenn
    werden wir wird wurde wurden zu zum zur""".split()
)
