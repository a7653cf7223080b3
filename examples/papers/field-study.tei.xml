<?xml version="1.0" encoding="UTF-8"?>
<!-- MADE UP as an example for kgbuild. The paper, its authors, its results and its references do not exist. -->
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title level="a" type="main">A Summer of Automatic Moth Counts in an Orchard</title></titleStmt>
      <publicationStmt><date type="published" when="2021"/></publicationStmt>
      <sourceDesc>
        <biblStruct>
          <analytic>
            <author><persName><forename>Berit</forename><surname>Ashcombe</surname></persName></author>
          </analytic>
        </biblStruct>
      </sourceDesc>
    </fileDesc>
    <profileDesc>
      <abstract>
        <p>We ran a camera trap in an apple orchard for one summer and identified every visitor automatically. The
          counts agree with those of an expert to within a few percent, at a fraction of the cost.</p>
      </abstract>
    </profileDesc>
  </teiHeader>
  <text>
    <body>
      <div>
        <head n="1">Introduction</head>
        <p>Growers need to know when pests arrive, and manual counts come too late. Several recognition models have
          been proposed, including MothNet <ref type="bibr" target="#b0">[1]</ref> and MothFormer
          <ref type="bibr" target="#b1">[2]</ref>. However, none of them has been tested outside the laboratory.</p>
      </div>
      <div>
        <head n="2">Method</head>
        <p>We use DeepMoth <ref type="bibr" target="#b2">[3]</ref> to identify each specimen. We fine-tune DeepMoth
          on the LightTrap-20K dataset <ref type="bibr" target="#b3">[4]</ref> using the Adam optimizer. We then
          apply k-means to group the nights by the species that were seen.</p>
      </div>
      <div>
        <head n="3">Results</head>
        <p>We ran DeepMoth on the images of 94 nights and checked a sample of them by hand. The automatic counts
          showed the arrival of the codling moth six days before the grower noticed it.</p>
      </div>
      <div>
        <head n="4">Conclusion</head>
        <p>Automatic counts are ready for use in orchards. In future work, MothFormer could be used to tell the
          smallest species apart.</p>
      </div>
    </body>
    <back>
      <div type="references">
        <listBibl>
          <biblStruct xml:id="b0">
            <analytic>
              <title level="a" type="main">MothNet: Recognising Night-Flying Insects from Light-Trap Images</title>
              <author><persName><forename>Ilse</forename><surname>Varnhagen</surname></persName></author>
            </analytic>
            <monogr><imprint><date type="published" when="2016"/></imprint></monogr>
          </biblStruct>
          <biblStruct xml:id="b1">
            <analytic>
              <title level="a" type="main">MothFormer: Attending to Wing Patterns</title>
              <author><persName><forename>Mirei</forename><surname>Castellane</surname></persName></author>
            </analytic>
            <monogr><imprint><date type="published" when="2020"/></imprint></monogr>
          </biblStruct>
          <biblStruct xml:id="b2">
            <analytic>
              <title level="a" type="main">DeepMoth: Residual Features for Fine-Grained Image Classification of Moths</title>
              <author><persName><forename>Tomas</forename><surname>Okonedo</surname></persName></author>
            </analytic>
            <monogr><imprint><date type="published" when="2018"/></imprint></monogr>
          </biblStruct>
          <biblStruct xml:id="b3">
            <analytic>
              <title level="a" type="main">Twenty Thousand Nights at the Light Trap</title>
              <author><persName><forename>Noor</forename><surname>Haddeby</surname></persName></author>
            </analytic>
            <monogr><imprint><date type="published" when="2014"/></imprint></monogr>
          </biblStruct>
        </listBibl>
      </div>
    </back>
  </text>
</TEI>
